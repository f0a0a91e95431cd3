# A made-up case for `harnesslab recompact`, short enough for a small local model.
must_keep: ["Do not add any new dependency."]
cases:
  - messages:
      - user: "The home page is slow. Do not add any new dependency."
      - assistant: "The page loaded all 240 product images at once, at their full size. I added lazy loading with the browser's own attribute, and made the build write a small copy of each image. The first load went from 9 MB to 600 kB. The largest image is still loaded at once, since it is at the top."
      - user: "The search box also lags."
      - assistant: "It sent a request for every key that was pressed, and drew the whole list again for each answer. It now waits 200 ms after the last key, and cancels a request that is out of date. I wrote that as a small function in src/debounce.js. The list draws only the first 20 results until you scroll."
      - user: "Check the fonts as well."
      - assistant: "Four weights of the font were loaded, and only two are used. I removed the others, and set the text to show in a system font until ours has arrived. That saves 180 kB, and the text no longer flashes. The icon font is still loaded whole, although the page uses only six icons."
      - user: "Fix the icons too."
