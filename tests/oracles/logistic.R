# glm, and step in both directions, on `train` (outcome y). Estimates are for `test`.
prior <- if (is.data.frame(weights)) weights$weight else rep(1, nrow(train))
predictors <- setdiff(names(train), "y")
labels <- predictors
if (settings$interactions == 1) {
  numeric <- predictors[!sapply(train[predictors], is.factor)]
  for (i in seq_along(numeric)) for (j in i:length(numeric)) {
    a <- numeric[i]
    b <- numeric[j]
    if (i == j && length(unique(train[[a]])) <= 2) next
    name <- if (i == j) paste0(a, "^2") else paste0(a, ":", b)
    train[[name]] <- train[[a]] * train[[b]]
    test[[name]] <- test[[a]] * test[[b]]
    labels <- c(labels, name)
  }
}
# Plain names, so that a product is a column of its own and protects nothing.
plain <- paste0("t", seq_along(labels))
train <- setNames(train[c(labels, "y")], c(plain, "y"))
test <- setNames(test[labels], plain)

started <- proc.time()
suppressWarnings({
  fit <- glm(y ~ ., binomial, train, prior)
  aliased <- intersect(names(which(is.na(coef(fit)))), plain[-seq_along(predictors)])
  if (length(aliased) > 0) {
    train <- train[setdiff(names(train), aliased)]
    fit <- glm(y ~ ., binomial, train, prior)
  }
  diverged <- fit$deviance > fit$null.deviance
  if (settings$stepwise == 1) fit <- step(fit, direction = "both", trace = 0)
  estimate <- predict(fit, test, type = "response")
})
answer <- data.frame(
  terms = paste(labels[match(attr(terms(fit), "term.labels"), plain)], collapse = "|"),
  aic = fit$aic,
  converged = fit$converged,
  start_diverged = diverged,
  additions = sum(startsWith(as.character(fit$anova$Step), "+")),
  seconds = round(sum((proc.time() - started)[1:2]), 2),
  coefficients = paste(sprintf("%.10g", coef(fit)), collapse = " "),
  estimates = paste(sprintf("%.9f", estimate), collapse = " ")
)
