"""English words that name no one thing, or do so only with a capital. All are singular."""

_VALUES = """yes no none null true false on off enabled disabled allowed forbidden required optional
    always never sometimes all any both some default standard custom normal basic full partial
    auto automatic automated manual manually static dynamic local remote global internal external
    public private shared separate single multiple mixed free paid open closed active inactive
    done ready pending planned postponed paused blocked cancelled canceled approved rejected draft
    final started finished complete live stable beta alpha experimental deprecated unknown tbd
    high medium low large small big long short fast slow strict simple light dark soft hard
    new old first second third last next latest early late now later today tomorrow immediately
    hourly daily nightly weekly monthly quarterly yearly annual annually fortnightly weekend weekday
    morning afternoon evening night minute hour day week month quarter year
    monday tuesday wednesday thursday friday saturday sunday spring summer autumn fall winter
    january february march april may june july august september october november december
    zero one two three four five six seven eight nine ten twelve half
    red green blue yellow orange black white grey gray north south east west left right top bottom
    english main master production prod staging development dev test testing debug info warning
    email mail phone text chat web mobile desktop online offline cloud server client browser
    office home team user customer admin staff everyone nobody owner manager support
    cash card file folder page table list queue cache memory disk database api app code data
    merge squash rebase push pull sync async batch stream fixed flat per only use keep
    go make rest error action"""

_PRODUCTS = """slack notion render linear swift rust zoom vault fly railway square express spark
    react flask rail ruby python chef puppet salt edge word excel outlook drive box signal element
    sentry segment envoy consul nomad helm hive storm flutter parcel yarn poetry black bootstrap
    paddle wise sage here lambda unity sketch intercom plausible ghost medium mark bill will"""

COMMON_WORDS = frozenset(_VALUES.split())
NAMES_IF_CAPITALISED = frozenset(_PRODUCTS.split())
"""Ordinary words that with a capital name a product or a person."""
