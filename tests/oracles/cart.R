# rpart on `train` (outcome y) with each row of `settings`. Estimates are for `test`.
library(rpart)
train$y <- factor(train$y)
answer <- do.call(rbind, lapply(seq_len(nrow(settings)), function(i) {
  control <- rpart.control(minsplit = settings$minsplit[i], maxdepth = settings$maxdepth[i], cp = settings$cp[i], xval = 0)
  tree <- rpart(y ~ ., train, method = "class", control = control)
  data.frame(setting = i, estimate = predict(tree, test, type = "prob")[, 2])
}))
