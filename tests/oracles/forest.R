# Estimates for each row of `held_out`, summed over the trees of one forest for each row of `settings`.
suppressMessages(library(randomForest))
predictors <- training[names(held_out)]
answer <- as.data.frame(lapply(split(settings, paste0("seed", settings$seed)), function(setting) {
  set.seed(setting$seed)
  # A setting that is missing is left to randomForest.
  given <- Filter(Negate(is.na), as.list(setting[c("ntree", "mtry", "nodesize")]))
  if (setting$regression) {
    # It warns that the response has few values, which is the point here.
    forest <- suppressWarnings(do.call(randomForest, c(list(predictors, as.numeric(training$y)), given)))
    round(predict(forest, held_out) * setting$ntree, 1)
  } else {
    forest <- do.call(randomForest, c(list(predictors, factor(training$y)), given))
    as.integer(predict(forest, held_out, type = "vote", norm.votes = FALSE)[, "1"])
  }
}))
