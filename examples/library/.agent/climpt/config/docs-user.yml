# Values for every prompt of the profile docs.
variables:
  product: Example App
