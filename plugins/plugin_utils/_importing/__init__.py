"""Turns a Harbor or InfraSet task into one of ours."""
