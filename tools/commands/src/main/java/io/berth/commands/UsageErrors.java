package io.berth.commands;

import java.util.regex.Pattern;
import picocli.CommandLine.ParameterException;

/** Makes the message for wrong usage. */
final class UsageErrors {
    private static final Pattern URL = Pattern.compile("(?s)://.*");

    private UsageErrors() {}

    /** picocli quotes the words that it cannot place, and a URL among them may hold a password or a token. */
    static String withoutSecrets(ParameterException e) {
        return URL.matcher(String.valueOf(e.getMessage())).replaceFirst("://...'");
    }
}
