"""What figures and thumbnails share."""
