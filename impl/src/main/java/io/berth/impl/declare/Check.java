package io.berth.impl.declare;

import io.berth.call.check.KnownAnswer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One answer that a candidate must give.
 *
 * @param name {@code check} or {@code check.<label>}
 * @param text a valid {@link KnownAnswer}
 */
public record Check(String name, String text) {
    private static final int MAX_CHECKS = 1000;
    private static final String LABEL = "[\\w.-]{1,100}";
    private static final Pattern NAME = Pattern.compile("check(?:\\." + LABEL + ")?");

    /** The items of a list, such as an annotation's, share one key, so each may bring its own label. */
    private static final Pattern LABELLED = Pattern.compile("(" + LABEL + ")\\s*+:\\s++(.*)", Pattern.DOTALL);

    static List<Check> allOf(Entry entry) throws InvalidInput {
        if (!NAME.matcher(entry.key()).matches()) {
            throw entry.invalid("has no valid label; use up to 100 of A-Z a-z 0-9 _ . - after 'check.'");
        }
        List<String> items = entry.verbatim();
        if (items.size() > MAX_CHECKS) {
            throw entry.invalid("has " + items.size() + " values, and the limit is " + MAX_CHECKS);
        }
        List<Check> checks = new ArrayList<>();
        for (String item : items) {
            Matcher labelled = LABELLED.matcher(item);
            Check check = labelled.matches()
                    ? new Check(entry.key() + "." + labelled.group(1).toLowerCase(Locale.ROOT), labelled.group(2))
                    : new Check(entry.key(), item);
            try {
                KnownAnswer.parse(check.text);
            } catch (IllegalArgumentException e) {
                String which = items.size() == 1 ? "" : " in item " + (checks.size() + 1);
                throw entry.invalid("is wrong" + which + ": " + e.getMessage());
            }
            checks.add(check);
        }
        return List.copyOf(checks);
    }
}
