// Usage: java -cp weka.jar AskJ48.java (answer | time) STEM...   with files STEM.train.arff and STEM.test.arff
import java.io.BufferedReader;
import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.Arrays;
import weka.classifiers.trees.J48;
import weka.classifiers.trees.j48.C45ModelSelection;
import weka.classifiers.trees.j48.C45PruneableClassifierTree;
import weka.core.Instances;

public class AskJ48 {
  public static void main(String[] arguments) throws Exception {
    for (String stem : Arrays.copyOfRange(arguments, 1, arguments.length)) {
      Instances train = read(stem + ".train.arff"), test = read(stem + ".test.arff");
      if (arguments[0].equals("time")) System.out.println(seconds(train, test));
      else answer(train, test);
    }
  }

  static Instances read(String file) throws Exception {
    Instances rows = new Instances(new BufferedReader(new FileReader(file)));
    rows.setClassIndex(rows.numAttributes() - 1);
    return rows;
  }

  // One line a test row: the pruned, unpruned and full trees, each without and with Laplace's correction.
  static void answer(Instances train, Instances test) throws Exception {
    C45PruneableClassifierTree[] trees = new C45PruneableClassifierTree[3];
    for (int kind = 0; kind < 3; kind++) {
      trees[kind] = new C45PruneableClassifierTree(new C45ModelSelection(2, train), kind == 0, 0.25f, true, true);
      // This version has no option against collapsing, but buildTree stops before it.
      if (kind == 2) trees[kind].buildTree(new Instances(train), false);
      else trees[kind].buildClassifier(train);
    }
    for (int row = 0; row < test.numInstances(); row++) {
      StringBuilder line = new StringBuilder();
      for (C45PruneableClassifierTree tree : trees)
        for (boolean laplace : new boolean[] {false, true})
          line.append(tree.distributionForInstance(test.instance(row), laplace)[1]).append(' ');
      System.out.println(line);
    }
  }

  // The least CPU time of this thread for a default fit and prediction, over at least 3 tries and 1.5 seconds.
  // That leaves out start-up, reading, and the threads that compile and collect garbage.
  static double seconds(Instances train, Instances test) throws Exception {
    ThreadMXBean clock = ManagementFactory.getThreadMXBean();
    double least = Double.MAX_VALUE, spent = 0;
    for (int tries = 0; tries < 3 || spent < 1.5; tries++) {
      long start = clock.getCurrentThreadCpuTime();
      J48 tree = new J48();
      tree.buildClassifier(train);
      for (int row = 0; row < test.numInstances(); row++) tree.distributionForInstance(test.instance(row));
      double taken = (clock.getCurrentThreadCpuTime() - start) / 1e9;
      least = Math.min(least, taken);
      spent += taken;
    }
    return least;
  }
}
