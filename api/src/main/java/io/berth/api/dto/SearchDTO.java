package io.berth.api.dto;

import java.util.ArrayList;
import java.util.List;
import org.osgi.dto.DTO;

/** The result of a search for libraries. */
public class SearchDTO extends DTO {
    /** Every matching file, in order of preference. */
    public List<String> matches = new ArrayList<>();

    /** Each directory searched, in order. */
    public List<String> searched = new ArrayList<>();
}
