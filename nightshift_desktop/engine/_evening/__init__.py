"""Handing over a night: lists, attachments, routines, projects, the forecast and notices."""
