"""SageMaker endpoints, read live or from the JSON that the AWS CLI prints. Both go through one parser."""

from servemedic.platforms.sagemaker.sources.replies import recognises
from servemedic.platforms.sagemaker.sources.snapshot import from_documents

__all__ = ["from_documents", "recognises"]
