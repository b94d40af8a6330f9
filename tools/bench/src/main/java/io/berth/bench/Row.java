package io.berth.bench;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** A line of the table. */
record Row(String work, String berth, String peer, String ratio, String target, String met) {
    static final String HEADER = "| Work | Berth | Beside | Ratio | Target | Met |\n|---|---|---|---|---|---|";

    /** Compares two times. */
    static Row beside(String work, double nanos, String peer, double peerNanos) {
        return new Row(work, time(nanos), peer + " " + time(peerNanos), number(nanos / peerNanos), "", "");
    }

    static Row atMost(double ratio, String work, double nanos, String peer, double peerNanos) {
        return beside(work, nanos, peer, peerNanos).against("≤ " + number(ratio), nanos <= ratio * peerNanos);
    }

    static Row alone(String work, String figure) {
        return new Row(work, figure, "", "", "", "");
    }

    Row against(String goal, boolean holds) {
        return new Row(work, berth, peer, ratio, goal, holds ? "yes" : "**no**");
    }

    static String time(double nanos) {
        if (nanos < 1e3) {
            return number(nanos) + " ns";
        } else if (nanos < 1e6) {
            return number(nanos / 1e3) + " µs";
        }
        return nanos < 1e9 ? number(nanos / 1e6) + " ms" : number(nanos / 1e9) + " s";
    }

    static String number(double value) {
        return BigDecimal.valueOf(value)
                .round(new MathContext(3))
                .stripTrailingZeros()
                .toPlainString();
    }

    static String percent(double share) {
        return number(100 * share) + "%";
    }

    static String count(double value) {
        return String.format(Locale.ROOT, "%,.0f", value);
    }

    String markdown() {
        return "| " + String.join(" | ", work, berth, peer, ratio, target, met) + " |";
    }
}
