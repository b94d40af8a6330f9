package io.berth.call.op;

import io.berth.call.text.Numerals;
import java.util.ArrayList;
import java.util.List;

/** Splits a list at the commas that are in no brackets and no string. */
final class Items {
    private Items() {}

    /** Returns the items of a text, with or without the two characters that enclose it. */
    static List<String> of(String list, char open, char close) {
        String text = list.strip();
        if (text.indexOf(open) == 0) {
            if (text.charAt(text.length() - 1) != close) {
                throw Numerals.refusal(text, "lacks a " + close + " (quote it for the shell)");
            }
            text = text.substring(1, text.length() - 1);
        }
        List<String> items = new ArrayList<>();
        int start = 0;
        int depth = 0;
        boolean quoted = false;
        for (int at = 0; at < text.length(); at += quoted && text.charAt(at) == '\\' ? 2 : 1) {
            char c = text.charAt(at);
            if (c == '"') {
                quoted = !quoted;
            } else if (!quoted && (c == '[' || c == ']')) {
                depth += c == '[' ? 1 : -1;
            } else if (!quoted && c == ',' && depth == 0) {
                items.add(text.substring(start, at).strip());
                start = at + 1;
            }
        }
        if (!text.substring(start).isBlank()) {
            items.add(text.substring(start).strip());
        }
        return items;
    }
}
