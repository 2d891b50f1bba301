"""CloudWatch metrics: saved replies, the console's CSV, and live queries."""

from servemedic.platforms.sagemaker.sources.cloudwatch.replies import from_documents, recognises
from servemedic.platforms.sagemaker.sources.cloudwatch.tables import read_table

__all__ = ["from_documents", "read_table", "recognises"]
