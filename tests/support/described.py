"""Imported ahead of the models, this makes their fields' docstrings into descriptions, for the schemas and the manual.

The product does without, since reading them out of the source takes a sixth of the time of its imports.
"""

from ansible_collections.aftermath.lab.plugins.plugin_utils._model.userfile import UserModel

UserModel.model_config["use_attribute_docstrings"] = True
