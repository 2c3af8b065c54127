# Measures of the risks `p` in `rows`, with their standard errors: by survey with weights `w` and subjects `g`,
# and by pROC without them.
suppressMessages({library(survey); library(pROC)})
rows$x <- qlogis(rows$p)
knots <- qlogis(places$knot)
design <- svydesign(ids = ~g, weights = ~w, data = rows)
fit <- function(formula) svyglm(formula, design, family = quasibinomial, control = glm.control(epsilon = 1e-14))
line <- function(measure, value, error) data.frame(measure, value = as.double(value), error = as.double(error))
mean_of <- function(measure, formula) with(list(found = svymean(formula, design)), line(measure, coef(found), SE(found)))

tilted <- fit(y ~ x)
shifted <- fit(y ~ offset(x))
curved <- fit(eval(bquote(y ~ splines::ns(x, knots = .(knots[2:3]), Boundary.knots = .(knots[c(1, 4)])))))
smooth <- predict(curved, data.frame(x = qlogis(places$at)))
ranked <- roc(rows$y, rows$p, levels = 0:1, direction = "<")
answer <- rbind(
  mean_of("brier", ~I((p - y)^2)),
  mean_of("log_loss", ~I(-dbinom(y, 1, p, log = TRUE))),
  line("slope", coef(tilted)[2], SE(tilted)[2]),
  line("intercept", coef(shifted), SE(shifted)),
  line("curve", coef(smooth), SE(smooth)),
  line("auc", auc(ranked), sqrt(var(ranked, method = "delong")))
)
