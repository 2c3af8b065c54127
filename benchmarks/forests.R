# CPU seconds for a default forest of 500 trees on `train` (outcome y) and its estimates for `test`, on one thread.
suppressMessages({library(randomForest); library(ranger)})
x <- train[names(test)]
y <- factor(train$y)
seconds <- function(work) sum(system.time(work)[1:2])
answer <- data.frame(
  randomForest = seconds(predict(randomForest(x, y), test, type = "prob")),
  ranger = seconds(predict(ranger(x = x, y = y, num.threads = 1, oob.error = FALSE, verbose = FALSE),
                           test, num.threads = 1))
)
