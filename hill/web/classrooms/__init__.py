"""The pages of hosted tournaments. Every view starts by asking hill.web.classrooms.visits who is there."""
