# Usage: Rscript bridge.R SCRIPT FOLDER TABLE...   Reads the tables, runs the script, writes its `answer`.
local({
  arguments <- commandArgs(trailingOnly = TRUE)
  in_folder <- function(...) file.path(arguments[2], paste0(...))
  for (name in arguments[-(1:2)]) {
    table <- read.csv(in_folder(name, ".csv"), check.names = FALSE, blank.lines.skip = FALSE)
    table[] <- lapply(table, function(column) if (is.character(column)) column else as.double(column))
    levels <- read.csv(in_folder(name, ".levels.csv"), colClasses = "character", na.strings = NULL)
    for (declared in split(levels, levels$column)) {
      column <- declared$column[1]
      table[[column]] <- factor(table[[column]], seq_len(nrow(declared)) - 1, declared$level,
                                ordered = declared$ordered[1] == "True")
    }
    assign(name, table, envir = globalenv())
  }
  source(arguments[1])
  answer[] <- lapply(answer, function(column) if (is.double(column)) sprintf("%.17g", column) else column)
  write.csv(answer, in_folder("answer.csv"), row.names = FALSE)
})
