"""Emergence: context packs and their memories."""
