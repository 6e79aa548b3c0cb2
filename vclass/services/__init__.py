"""The astronomical services that vclass can ask. Only this package uses the network, through astroquery."""
