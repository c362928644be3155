"""How the demo shop's customers behave: the structure that mining should find again."""

from typing import NamedTuple

STORES = ("High Street", "Riverside", "Station")
HOUSEHOLDS = ("single", "couple", "family")
AGE_BANDS = ("18-34", "35-54", "55+")


class Mission(NamedTuple):
    """A reason to go shopping."""

    weight: float
    products: dict[str, float]  # the chance of each
    boosts: dict[str, float]  # multiply the weight in this store, season or household


# fmt: off
MISSIONS = (
    Mission(9, {"spaghetti": .85, "tomato sauce": .8, "minced beef": .5, "parmesan": .45,
                "red wine": .25}, {}),
    Mission(9, {"cereal": .7, "milk": .85, "orange juice": .45, "yoghurt": .4, "bananas": .4},
            {"family": 1.6}),
    Mission(6, {"bacon": .8, "eggs": .8, "sausages": .45, "bread": .5}, {}),
    Mission(5, {"tortillas": .85, "salsa": .75, "avocados": .55, "minced beef": .5, "cheddar": .4},
            {}),
    Mission(6, {"curry paste": .8, "rice": .75, "chicken": .65, "coconut milk": .55, "naan": .4},
            {}),
    Mission(4, {"flour": .85, "sugar": .7, "butter": .65, "eggs": .6, "chocolate": .3},
            {"winter": 1.8, "Station": .3}),
    Mission(3, {"burgers": .8, "burger buns": .8, "charcoal": .5, "beer": .5, "ketchup": .35,
                "sausages": .35}, {"summer": 5, "winter": .05, "Riverside": 2, "Station": .3}),
    Mission(4, {"leeks": .75, "potatoes": .75, "stock cubes": .6, "carrots": .5, "baguette": .3},
            {"winter": 3.5, "summer": .1}),
    Mission(3, {"brie": .8, "red wine": .7, "crackers": .6, "grapes": .45, "baguette": .4},
            {"High Street": 3, "couple": 1.6}),
    Mission(3, {"sandwich": .9, "crisps": .65, "smoothie": .45, "cola": .25},
            {"Station": 9, "single": 1.5}),
    Mission(.3, {"nappies": .85, "baby wipes": .75, "baby food": .5, "beer": .25}, {"family": 25}),
)

# The chance of a product in any basket, whatever the mission.
STAPLES = {
    "milk": .2, "bread": .17, "bananas": .14, "apples": .1, "onions": .08, "eggs": .07,
    "toilet roll": .06, "tea": .05, "chocolate": .05, "detergent": .04,
}

# A customer buys one coffee machine at most, and then comes back for its supplies.
COFFEE_MACHINE_CHANCE = .02
COFFEE_SUPPLIES = {"coffee pods": .4, "descaler": .06}

# The web shop: from each page, the weights of the next one. None is leaving.
LINKS: dict[str | None, dict[str | None, float]] = {
    None:            {"home": 6, "offers": 2, "recipe": 2},
    "home":          {"search": 5, "offers": 2, "recipe": 1.5, None: 1.5},
    "search":        {"product": 7, "search": 1.5, None: 1.5},
    "offers":        {"product": 4, "voucher": 3, None: 3},
    "recipe":        {"add to basket": 6, "product": 2, None: 2},
    "product":       {"add to basket": 4, "reviews": 2, "search": 2, None: 2},
    "reviews":       {"add to basket": 5, "search": 3, None: 2},
    "add to basket": {"basket": 6, "search": 3, None: 1},
    "basket":        {"checkout": 4, "delivery fees": 3, "voucher": 2, None: 1},
    "voucher":       {"checkout": 5, "search": 4, None: 1},
    "delivery fees": {"checkout": 2, None: 8},
    "checkout":      {"paid": 8.5, None: 1.5},
    "paid":          {None: 1},
}
# fmt: on
