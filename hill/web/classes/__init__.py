"""The pages of hosted tournaments. Every view starts by asking hill.web.classes.visits who is there."""
