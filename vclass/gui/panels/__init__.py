"""The parts of the workspace. Each talks to the session, and to no other panel."""
