"""Indexes, their topic trees and the log of changes to them."""
