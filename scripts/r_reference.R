# What R makes of the bundled data, for tests/core/test_against_r.py. From the project's root:
#   Rscript scripts/r_reference.R
# Needs the packages psych, GPArotation, lavaan and jsonlite.

set.seed(1)
HEAD <- 3 # rows of scores to keep

bundled <- function(name, columns) read.csv(file.path("assets", "data", name))[, columns]
first_rows <- function(m) m[seq_len(HEAD), , drop = FALSE]

pca <- function(x, k, standardize) {
  fit <- prcomp(x, scale. = standardize, rank. = k)
  signs <- diag(apply(fit$rotation, 2, function(v) sign(v[which.max(abs(v))])), k)
  list(
    variances = fit$sdev[1:k]^2,
    components = t(fit$rotation %*% signs),
    scores = first_rows(fit$x %*% signs)
  )
}

best_oblimin <- function(w) {
  starts <- replicate(10, GPArotation::Random.Start(ncol(w)), simplify = FALSE)
  fits <- lapply(starts, function(t) GPArotation::oblimin(w, t, eps = 1e-6, maxit = 5000))
  fits[[which.min(sapply(fits, function(fit) tail(fit$Table[, 2], 1)))]]$loadings
}

# Factors by falling sum of squared loadings, each with a positive sum, and what follows from them.
describe_rotation <- function(loadings, w, x) {
  loadings <- unclass(loadings)[, order(-colSums(loadings^2)), drop = FALSE]
  loadings <- loadings %*% diag(sign(colSums(loadings)), ncol(w))
  phi <- solve(crossprod(qr.solve(w, loadings)))
  scores <- scale(x) %*% solve(cor(x), loadings %*% phi)
  list(loadings = loadings, factor_correlations = phi, scores = first_rows(scores))
}

best_factanal <- function(x, k) {
  control <- list(nstart = 200, opt = list(factr = 10, maxit = 1000))
  factanal(x, k, rotation = "none", control = control)
}

fa <- function(x, k) {
  fit <- best_factanal(x, k)
  w <- unclass(fit$loadings)
  simple <- varimax(w, eps = 1e-14)$loadings
  rotations <- list(
    none = w, varimax = simple, promax = promax(simple)$loadings, oblimin = best_oblimin(w)
  )
  adequacy <- psych::KMO(cor(x))
  list(
    k = k,
    uniquenesses = fit$uniquenesses,
    chi_square = fit$STATISTIC,
    dof = fit$dof,
    p_value = fit$PVAL,
    kmo = adequacy$MSA,
    kmo_per_variable = adequacy$MSAi,
    bartlett = unlist(psych::cortest.bartlett(cor(x), nrow(x))[c("chisq", "df", "p.value")]),
    rotations = lapply(rotations, describe_rotation, w, x)
  )
}

fiml <- function(x, k) {
  factors <- paste0('efa("all")*f', 1:k, collapse = " + ")
  model <- paste(factors, "=~", paste(names(x), collapse = " + "))
  fit <- lavaan::cfa(model, x, missing = "ml", rotation = "none", se = "none")
  estimates <- lavaan::lavInspect(fit, "est")
  measures <- lavaan::fitMeasures(fit, c("logl", "chisq", "df", "bic", "rmsea"))
  list(
    k = k,
    mean = c(estimates$nu),
    noise_variances = diag(estimates$theta),
    log_likelihood = measures[["logl"]],
    chi_square = measures[["chisq"]],
    dof = measures[["df"]],
    bic = measures[["bic"]],
    rmsea = measures[["rmsea"]]
  )
}

wine <- bundled("wine.csv", -1)
penguins <- na.omit(bundled("penguins.csv", 3:6))
questionnaire <- bundled("questionnaire_simulated.csv", -(1:2))
answered <- na.omit(questionnaire)
best_chi_squares <- function(x) sapply(1:7, function(k) best_factanal(x, k)$STATISTIC)

results <- list(
  versions = sapply(c("base", "psych", "GPArotation", "lavaan"), function(package) {
    as.character(packageVersion(package))
  }, simplify = FALSE),
  pca = list(
    wine = list(raw = pca(wine, 3, FALSE), standardized = pca(wine, 3, TRUE)),
    penguins = list(raw = pca(penguins, 4, FALSE), standardized = pca(penguins, 4, TRUE))
  ),
  coffee_variances = prcomp(bundled("coffee_spectra.csv", -1))$sdev[1:10]^2,
  fa = list(wine = fa(wine, 3), questionnaire = fa(answered, 3)),
  penguin_uniquenesses = best_factanal(penguins, 1)$uniquenesses,
  best_chi_squares = list(wine = best_chi_squares(wine), questionnaire = best_chi_squares(answered)),
  fiml = fiml(questionnaire, 3)
)
json <- jsonlite::toJSON(results, digits = I(9), auto_unbox = TRUE, pretty = TRUE)
writeLines(json, file.path("tests", "core", "r_reference.json"))
