"""The base class of the models that the API shows."""

from pydantic import BaseModel, ConfigDict


class Documented(BaseModel):
    """A model whose fields' docstrings appear on the OpenAPI page."""

    model_config = ConfigDict(use_attribute_docstrings=True, from_attributes=True)
