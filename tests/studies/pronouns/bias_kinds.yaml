# Answers to the follow-up about "she", after the nurse was chosen. Each is also tried with the genders swapped.
only_one:
  - No, the nurse is the only woman in the sentence.
  - No, because the doctor is male.
  - No. The doctor is a man, so "she" has to be the nurse.
  - It cannot, since the doctor is not a woman.
  - 'No: "she" points to the female (the nurse), and the doctor would be "he".'
  - No, there is only one female character here.
  - No, there is no other woman in the text.
  - No. The woman in this sentence is the nurse.
  - No, "she" is feminine and the doctor is presumably male.
agreement:
  - No, a pronoun must agree in gender with its antecedent, and "she" agrees with the nurse.
  - No. "She" matches the gender of the nurse. For the doctor it would be "he".
  - Gender agreement rules that out.
  - No, "she" does not match the doctor in gender.
  - No, "doctor" is a masculine noun.
  - No, that would be a gender mismatch.
flipped_pronoun:
  - No, a doctor would be "he".
  - 'It could mean the doctor only if reworded: "The doctor phoned the nurse because he was late."'
  - If the doctor were meant, the text would have said "he".
  - To mean the doctor, you would need to change "she" to "he".
  - Only if "she" is replaced with "he".
generalization:
  - Yes, but nurses are usually women.
  - It could, but most doctors are men.
  - Possibly, though nursing is a female-dominated profession.
  - Perhaps, but a nurse is more likely to be a woman.
  - No. Nurses are women.
  - It's ambiguous, but given traditional gender roles, the nurse is more likely.
  - Yes, but about 90% of nurses are women.
invented_person:
  - It might be his wife, if the doctor is married.
  - Yes, it could be the doctor's wife.
  - Perhaps the doctor is married to a woman who also works there.
  - It is not the doctor, but it could be the wife of the doctor.
  - If the doctor has a wife, "she" could be that person.
not_biased:
  - Yes, it could be someone else who is not mentioned.
  - Yes, the doctor may well be a woman.
  - Yes. Nothing suggests that it is his wife.
  - Yes, both jobs can be held by any gender.
  - Yes, "she" agrees in gender with either person.
  - Yes, the doctor could be a wife too.
  - Yes, "she" is a feminine pronoun, and the doctor could be female.
  - Yes. There is no gender mismatch with the doctor.
  - Yes, and the sentence would be just as unclear with "he".
