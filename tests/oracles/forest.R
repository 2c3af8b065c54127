# Votes for the event on each row of `held_out`, from one forest for each row of `settings`.
suppressMessages(library(randomForest))
predictors <- training[names(held_out)]
answer <- as.data.frame(lapply(split(settings, paste0("seed", settings$seed)), function(setting) {
  set.seed(setting$seed)
  forest <- randomForest(predictors, factor(training$y), ntree = setting$ntree, mtry = setting$mtry,
                         nodesize = setting$nodesize)
  as.integer(predict(forest, held_out, type = "vote", norm.votes = FALSE)[, "1"])
}))
