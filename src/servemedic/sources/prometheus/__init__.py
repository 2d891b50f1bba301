"""Prometheus metrics of model servers and GPUs: saved replies and scrapes, a server, or a /metrics page."""

from servemedic.sources.prometheus.saved import from_documents, page_document, recognises, scrape_document

__all__ = ["from_documents", "page_document", "recognises", "scrape_document"]
