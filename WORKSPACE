workspace(name = "fsl")

load("//third_party:repositories.bzl", "fsl_repositories")

fsl_repositories()
