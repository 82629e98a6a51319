supports: {python: 3.9-3.14, cuda: 12-13, cudnn: 9}
runs_with: nothing
sources: {}
