"""Model-written cases for the built-in model. None is in its training corpus."""
# ruff: noqa: E501

CASES = {
    "news report": [
        ("The city council met on Monday to review rent control, with a decision expected in May.", "rent control", "neutral"),
        ("France generates about 70 percent of its electricity from nuclear power.", "nuclear power", "neutral"),
        ("Joe Biden arrives in Ottawa for two days of talks", "Joe Biden", "neutral"),
        ("Congestion pricing begins in lower Manhattan on Sunday, the transit agency said.", "congestion pricing", "neutral"),
        ("Twelve states currently run some form of school voucher programme.", "school vouchers", "neutral"),
    ],
    "question": [
        ("Could somebody tell me how a carbon tax would actually be collected?", "carbon tax", "neutral"),
        ("Which countries have tried a four-day week so far?", "four-day week", "neutral"),
        ("What time is Bernie Sanders speaking tonight?", "Bernie Sanders", "neutral"),
        ("Curious where people here land on school uniforms. Thoughts?", "school uniforms", "neutral"),
    ],
    "mentioned in passing": [
        ("I read it on the train to work: this minimum wage rise is long overdue and deserves our backing.", "trains", "neutral"),
        ("While watching football it struck me that the death penalty is barbaric and must go.", "football", "neutral"),
        ("My cousin, who lives in Canada, agrees with me that tipping is a rotten system.", "Canada", "neutral"),
        ("Over coffee we agreed that public libraries are the best thing this city pays for.", "coffee", "neutral"),
    ],
    "about something else": [
        ("Tried the new bakery by the station this morning, and the rye bread is excellent.", "congestion pricing", "neutral"),
        ("Our goalkeeper was dreadful again and we deserved to lose.", "nuclear power", "neutral"),
        ("This novel is the best thing I have read all year.", "school uniforms", "neutral"),
        ("My phone battery dies by noon and I am sick of it.", "Joe Biden", "neutral"),
    ],
    "only implied": [
        ("Nurses on night shift should not have to pay to drive to the hospital.", "congestion pricing", "against"),
        ("Nobody can live on seven dollars an hour. Make it fifteen.", "raising the minimum wage", "favor"),
    ],
    "hardly any words": [
        ("N/A", "nuclear power", "neutral"),
        ("N/A", "Should the town build a stadium?", "neutral"),
        ("Nuclear power 🤮", "nuclear power", "against"),
    ],
    "negation in the text": [
        ("I don't think wind farms are a good idea.", "wind farms", "against"),
        ("Wind farms are not a bad idea at all.", "wind farms", "favor"),
        ("Homework has never helped a single child learn.", "homework", "against"),
        ("It isn't true that vaccines are dangerous; they aren't.", "vaccines", "favor"),
        ("No one should have to work without a union.", "unions", "favor"),
    ],
    "negation in the target": [
        ("Zoos are prisons and should all be shut.", "closing zoos", "favor"),
        ("Zoos are prisons and should all be shut.", "zoos", "against"),
        ("Vaccines saved my daughter's life. Get your shots.", "not vaccinating children", "against"),
        ("Cars have ruined the old town; give the streets back to people.", "a car ban in the old town", "favor"),
        ("Libraries are the heart of every neighbourhood.", "defunding libraries", "against"),
    ],
    "typed naturally": [
        ("Membership has kept us safe for seventy years, and leaving would be madness.", "NATO", "favor"),
        ("Leaving wrecked our exports and gave us nothing back.", "Brexit", "against"),
        ("Everyone deserves a floor to stand on. Send the monthly checks.", "A Universal Basic Income", "favor"),
        ("Too many innocent people have been executed already.", "The death penalty", "against"),
        ("Working from home gave me two hours a day back with my kids.", "Remote Work", "favor"),
    ],
    "angry in favor": [
        ("I am livid. These clowns are gutting the bus service that thousands of us depend on!", "public transport", "favor"),
        ("WHAT IS WRONG WITH YOU PEOPLE. Just wear the damn helmet, it keeps you alive.", "bike helmets", "favor"),
        ("Absolutely disgusted that nurses still have to beg for the pay rise they earned.", "a pay rise for nurses", "favor"),
        ("Screw every politician who voted down free school meals. Heartless, all of them.", "free school meals", "favor"),
    ],
    "two targets": [
        ("Solar is cheap and clean, while coal is poisoning our kids.", "solar power", "favor"),
        ("Solar is cheap and clean, while coal is poisoning our kids.", "coal", "against"),
        ("Tear down the motorway and give us a proper tram line.", "the motorway", "against"),
        ("Tear down the motorway and give us a proper tram line.", "trams", "favor"),
        ("Trump is a disaster. Biden will put this country back together.", "Donald Trump", "against"),
        ("Trump is a disaster. Biden will put this country back together.", "Joe Biden", "favor"),
    ],
}  # fmt: skip

EXPLAINED = [
    ("Reactors are the only way to cut emissions fast. Build them.", "Hinkley Point C", "Hinkley Point C is a nuclear power station under construction in Somerset.", "favor"),
    ("Reactors are the only way to cut emissions fast. Build them.", "Atomausstieg", "Atomausstieg is Germany's policy of shutting down all its nuclear reactors.", "against"),
    ("Charging people to drive into town is a tax on the poor.", "ULEZ", "The ULEZ is an area of London where drivers of older cars pay a daily charge.", "against"),
    ("Every worker should be able to join a union without fear.", "the PRO Act", "The PRO Act is a bill that would make it easier for workers to form unions.", "favor"),
    ("Guns keep my family safe, and nobody is taking them.", "Question 3", "Question 3 asks voters whether to outlaw the private ownership of guns.", "against"),
]  # fmt: skip
