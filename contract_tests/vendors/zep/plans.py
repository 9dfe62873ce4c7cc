"""The plan for each of Zep's APIs."""

from memock.contract_tests.vendors.zep import v2, v3, v4

PLANS = {"zep-v2": v2.PLAN, "zep-v3": v3.PLAN, "zep-v4": v4.PLAN}
