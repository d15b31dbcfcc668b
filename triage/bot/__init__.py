"""The bot. Each part imports only from those below it, and only `service` knows the forges.

service        the server's inbox, workers and catch-up
archive        threads as stored for the dashboard; importing past issues
policy         what to say and when, shared by the server, the Action and `triage reply`
conversation   a thread: who wrote what, their commands, our hidden state
"""
