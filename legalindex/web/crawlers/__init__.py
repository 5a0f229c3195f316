"""What search engines read: the sitemap, robots.txt, and the metadata in the head of a page."""
