# Writes the expected values for the made-up tables here. From this folder: Rscript made_up.R
library(FactoMineR)
library(missMDA)

for (file in Sys.glob("made_*.csv")) {
  table <- read.csv(file)
  expected <- list(
    source = "Made up: two factors and noise.",
    computed_with = sprintf(
      "R %s; FactoMineR %s; missMDA %s",
      getRversion(), packageVersion("FactoMineR"), packageVersion("missMDA")
    ),
    roles = list(
      id = NULL, active = names(table), weight = NULL, scale = TRUE,
      supplementary_quantitative = list(), supplementary_rows = list()
    ),
    n_components = 5
  )
  if (anyNA(table)) {
    table <- imputePCA(table, ncp = 2, threshold = 1e-14, maxiter = 1e5)$completeObs
    expected <- c(expected, list(missing = "impute_regularised", completed = table))
  }
  fit <- PCA(table, ncp = 5, graph = FALSE)
  expected <- c(expected, list(
    eigenvalues = unname(fit$eig[, 1]), eigenvectors = fit$svd$V,
    ind_coord = fit$ind$coord, ind_cos2 = fit$ind$cos2, ind_contrib = fit$ind$contrib,
    var_coord = fit$var$coord, var_cos2 = fit$var$cos2, var_contrib = fit$var$contrib
  ))
  jsonlite::write_json(
    expected, sub("csv$", "json", file), auto_unbox = TRUE, null = "null", digits = NA
  )
}
