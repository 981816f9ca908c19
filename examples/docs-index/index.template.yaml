pages: "{@items}"
