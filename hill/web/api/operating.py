from apiflask import APIBlueprint

blueprint = APIBlueprint("operating_api", __name__, url_prefix="/api", tag="Operating")
