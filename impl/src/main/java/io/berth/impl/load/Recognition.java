package io.berth.impl.load;

import io.berth.api.adapter.Adapter;
import io.berth.api.adapter.LibraryFile;
import io.berth.api.adapter.Role;

/** What an adapter has taken a file for. */
public record Recognition(Adapter adapter, String abi, Role role, LibraryFile file) {}
