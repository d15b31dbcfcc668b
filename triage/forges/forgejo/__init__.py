"""Forgejo, and Gitea from which it descends. The bot is an ordinary account with a token."""
