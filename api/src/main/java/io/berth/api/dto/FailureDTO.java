package io.berth.api.dto;

import org.jspecify.annotations.Nullable;
import org.osgi.dto.DTO;

/** Why a candidate is not active. */
public class FailureDTO extends DTO {
    /**
     * The step that stopped it: {@code find}, {@code inspect}, {@code stage}, {@code probe}, {@code survey},
     * {@code check}, {@code load} or {@code swap}.
     */
    public String step = "";

    /** What is wrong, in one line whose subject is the candidate. */
    public String cause = "";

    /** What the loader or the library itself printed, or null. */
    public @Nullable String output;

    /** What to try. */
    public String advice = "";
}
