// The vendors' views, by name. Each vendor's view.js adds its own before main.js runs.

export const vendorViews = {};
