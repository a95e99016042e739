"""The data that the stages of a trial share. Imports no other package of the collection."""
