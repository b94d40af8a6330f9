package io.berth.bench.rig;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A measurement that has a JVM to itself. */
public interface Scenario {
    /** What starts a line of standard output that holds a figure. */
    String MARK = "figure ";

    void measure(List<String> arguments, Map<String, Double> figures) throws Exception;

    /** Takes the class of a scenario, and then its arguments. */
    static void main(String[] arguments) {
        int status = 1;
        try {
            Map<String, Double> figures = new TreeMap<>();
            Class.forName(arguments[0])
                    .asSubclass(Scenario.class)
                    .getConstructor()
                    .newInstance()
                    .measure(List.of(arguments).subList(1, arguments.length), figures);
            figures.forEach((name, value) -> System.out.println(MARK + name + " " + value));
            status = 0;
        } catch (Exception | Error e) {
            System.getLogger("bench").log(System.Logger.Level.ERROR, arguments[0] + " failed", e);
        } finally {
            // A framework that still runs would keep the JVM.
            System.exit(status);
        }
    }
}
