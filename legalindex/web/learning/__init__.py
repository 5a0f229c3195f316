"""Where admins steer and measure an index's model."""
