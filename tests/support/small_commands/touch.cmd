@for %%f in (%*) do @type nul >> %%f
