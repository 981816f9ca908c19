# Settings here override iterator-dev-app.yml. To give your own {uv-team} a value:
#
# variables:
#   team: payments
