"""The task `periodic`: a period and a class for a star at any cadence."""
