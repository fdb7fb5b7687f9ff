"""A review in each output format. Reviewed text and judges' words stay text in all of them."""
