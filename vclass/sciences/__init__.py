"""What a science provides, the table of sciences, and the look-ups that go through it."""
